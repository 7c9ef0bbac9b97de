"""The author's last word on people and facts."""
