"""Named crawls that run again and again: a Django app, a timer, and jobs on Scrapyd."""
