"""A store with one schedule from the command line, which has never run."""

from topkcrawl.cli import main

if __name__ == "__main__":
    when = ["--cron", "30 6 29 2 *", "--timezone", "Asia/Tokyo"]
    raise SystemExit(main(["schedule", "add", "leap day", *when, "-a", "start=https://leap.test/"]))
