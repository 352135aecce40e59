"""Settings, from a config file or from a mapping with the same keys."""

from logdiff.config.checks import Check
from logdiff.config.discovery import FILE_NAME, load_config, read_config_text
from logdiff.config.settings import Config, FailOn, Order

__all__ = ["FILE_NAME", "Check", "Config", "FailOn", "Order", "load_config", "read_config_text"]
