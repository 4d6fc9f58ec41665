"""dragoman desktop."""

import typer

from dragoman.cli.terminal import notify

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command()
def install() -> None:
    """Add Dragoman to your menu, to Open With for its kinds of file, and to ~/.local/bin."""
    from dragoman.installation import desktop

    desktop.install(notify)
    print("Dragoman is in your menu. Run this again if you move its folder.")


@app.command()
def uninstall() -> None:
    """Take Dragoman out of your menu. Your library and models stay."""
    from dragoman.installation import desktop

    desktop.uninstall()
    print("Dragoman is out of your menu.")
