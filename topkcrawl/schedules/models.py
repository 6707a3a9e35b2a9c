"""The tables of schedules, their runs, and the daemons that start them."""

from typing import ClassVar

from django.db import models


class Schedule(models.Model):
    name = models.CharField(max_length=64, unique=True)
    every = models.IntegerField(null=True)  # seconds; null with a cron line
    cron = models.TextField(null=True)
    timezone = models.TextField()
    time_cap = models.IntegerField()  # seconds
    arguments = models.JSONField()  # `start` is a list of URLs and absolute paths
    settings = models.JSONField()
    added_at = models.DateTimeField()  # an interval's ticks count from here
    next_run_at = models.DateTimeField()
    paused = models.BooleanField(default=False, db_default=False)


class Status(models.TextChoices):
    QUEUED = "queued"  # for any daemon to take
    WAITING = "waiting"  # for a node to start its job
    RUNNING = "running"
    OK = "ok"
    CAPPED = "capped"
    STOPPED = "stopped"
    FAILED = "failed"
    NODE_DOWN = "node_down"
    LOST = "lost"


class Run(models.Model):
    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="runs")
    status = models.CharField(max_length=16)
    is_manual = models.BooleanField()
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField()  # after this it counts as lost
    must_stop = models.BooleanField(default=False)
    node = models.TextField(default="")  # without credentials
    # New for each node or group that is tried, so that only the last one's jobs can take the run.
    job = models.CharField(max_length=32, default="", db_index=True)
    # Files of URLs are read before the job starts, since a node may not have them.
    start_urls = models.JSONField(default=list)
    pages = models.IntegerField(default=0)
    lists = models.IntegerField(default=0)
    found = models.JSONField(default=list)  # its first lists, each with `id`, `title` and `url`
    failed = models.JSONField(default=list)  # the first addresses that failed: `url` and `why`
    error = models.TextField(default="")
    output = models.TextField(default="")
    log = models.TextField(default="")

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(
                fields=["schedule"], condition=models.Q(finished_at=None), name="one_run_at_a_time"
            )
        ]


class Daemon(models.Model):
    id = models.CharField(primary_key=True, max_length=32)
    leased_until = models.DateTimeField()
