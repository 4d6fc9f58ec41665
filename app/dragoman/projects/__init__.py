"""What a translator does with a job: add files, edit, confirm, analyse and deliver."""
