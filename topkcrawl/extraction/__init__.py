"""HTML in, lists out, without Scrapy or Django. `steps.py` has the four steps."""
