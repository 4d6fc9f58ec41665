"""What the editor asks about an open project.

Each service is made with a project's id, and keeps its models and indexes in a process of its own. None downloads.
The window imports these modules only to name their methods, so whatever loads numpy or a model is imported late.
"""
