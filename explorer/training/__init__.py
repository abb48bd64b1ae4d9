"""The Training page's parts: launching a run, and watching one."""
