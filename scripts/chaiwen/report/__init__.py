"""Pages that open by double-click, with no server and no network."""
