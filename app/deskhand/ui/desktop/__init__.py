"""What lives outside the main window: the tray, notifications, the quick-ask box and the launcher."""
