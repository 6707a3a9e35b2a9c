from django.apps import AppConfig
from django.db.models.signals import post_save, pre_delete


class AlertsConfig(AppConfig):
    name = "topkcrawl.alerts"

    def ready(self) -> None:
        from topkcrawl.alerts import signals
        from topkcrawl.schedules.models import Schedule
        from topkcrawl.store.models import Version

        post_save.connect(signals.version_saved, Version)
        pre_delete.connect(signals.version_to_be_pruned, Version)
        pre_delete.connect(signals.schedule_to_be_removed, Schedule)
