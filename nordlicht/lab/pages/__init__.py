"""The lab in the browser, for learners and admins."""
