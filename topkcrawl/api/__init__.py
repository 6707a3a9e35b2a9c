"""What `import topkcrawl` offers beyond `extract`. Importing it loads neither Scrapy nor Django."""
