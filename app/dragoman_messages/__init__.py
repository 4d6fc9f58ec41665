"""What Dragoman tells its users: failures, notices, findings and progress, each as a code with values."""
