"""The lab in the browser, for the admin role."""
