from django.apps import AppConfig


class AlertsConfig(AppConfig):
    name = "topkcrawl.alerts"

    def ready(self) -> None:
        from topkcrawl.alerts import signals  # noqa: F401 (it connects its receivers)
