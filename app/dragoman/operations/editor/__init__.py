"""What the editor asks about an open project. Each service runs in a process of its own, and knows nothing of Qt."""
