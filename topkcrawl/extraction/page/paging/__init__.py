"""What a page's markup says of its list's other pages. Fetching them is in crawl/paging."""
