"""What members follow: the Following page, the updates on it, and the daily digest."""
