"""Each module is one library's way to do a job.

It has `versions()`, and `run(trial)`, which times the import and then checks what it made.
"""
