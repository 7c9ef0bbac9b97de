"""Stage 4a. A long book is read in pieces, whose answers are combined level by level."""

from chaiwen.stages.setting.forms import Setting, promotion
from chaiwen.stages.setting.pages import BACKGROUND, setting_pages

__all__ = ["BACKGROUND", "Setting", "promotion", "setting_pages"]
