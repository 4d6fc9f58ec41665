"""The one table of what the window can do. Menus, the tool bar, the palette and the shortcuts are all read from it."""

from enum import Enum, auto
from typing import NamedTuple


class Owner(Enum):
    """Which object has a method of the action's name. All but the window need an open project."""

    WINDOW = auto()
    PROJECT = auto()
    EDITOR = auto()
    PANELS = auto()


class Action(NamedTuple):
    name: str
    title: str
    owner: Owner
    key: str = ""
    icon: str = ""
    number: int = 0  # the argument, where a method serves several actions

    @property
    def method(self) -> str:
        return self.name.removesuffix(f"_{self.number}")


W, P, E, S = Owner

# Each menu is a list of groups, with a line between them.
MENUS: dict[str, list[list[Action]]] = {
    "&File": [
        [
            Action("open_files", "New project from files…", W, "Ctrl+O", "file-plus-outline"),
            Action("open_folder", "New project from a folder…", W, "", "folder-plus-outline"),
            Action("close_project", "All projects", W, "Ctrl+W", "view-list-outline"),
        ],
        [
            Action("add_files", "Add files to the project…", P, "Ctrl+Shift+O"),
            Action("update_document", "New version of this document…", P, "", "file-replace-outline"),
            Action("remove_document", "Remove this document", P),
            Action("add_reference", "Add a reference file…", P),
            Action("save_references", "Save reference files…", P),
        ],
        [
            Action("deliver", "Deliver…", P, "Ctrl+E", "export-variant"),
            Action("send_for_review", "Send for review…", P, "", "account-arrow-right-outline"),
            Action("take_review", "Take back a review…", P, "", "account-arrow-left-outline"),
        ],
        [Action("show_settings", "Settings…", W, "", "cog-outline"), Action("close", "Quit", W, "Ctrl+Q")],
    ],
    "&Edit": [
        [Action("undo", "Undo", E, "Ctrl+Z", "undo"), Action("redo", "Redo", E, "Ctrl+Y", "redo")],
        [
            Action("copy_source", "Copy source", E, "Ctrl+Shift+S", "arrow-right-bold-box-outline"),
            Action("clear_target", "Clear target", E, "Ctrl+Shift+Backspace"),
            Action("insert_tag", "Insert the next tag", E, "Ctrl+,", "code-tags"),
            Action("change_case", "Change case", E, "Shift+F3"),
            Action("insert_no_break_space", "Insert a no-break space", E, "Ctrl+Shift+Space"),
            Action("correct_spelling", "Correct spelling…", E, "F7", "spellcheck"),
        ],
        [
            Action("find", "Find and filter", E, "Ctrl+F", "magnify"),
            Action("find_next", "Find next", E, "F4"),
            Action("replace", "Replace…", E, "Ctrl+H", "find-replace"),
            Action("filter_on_selection", "Filter on the selection", E, "Ctrl+Shift+F"),
            Action("filter_risky", "Show only risky segments", E, "Ctrl+F8"),
            Action("clear_filter", "Show all segments", E, "Ctrl+Shift+X", "filter-off-outline"),
        ],
    ],
    "&Segment": [
        [
            Action("confirm", "Confirm and go on", E, "Ctrl+Return", "check"),
            Action("confirm_here_only", "Confirm without its repeats", E, "Ctrl+Shift+Return"),
            Action("confirm_everywhere", "Confirm for all its repeats", E),
            Action("mark_reviewed", "Mark as reviewed", E, "Ctrl+Shift+R", "check-all"),
            Action("mark_draft", "Mark as draft", E),
        ],
        [
            Action("split", "Split at the cursor in the source", E, "Ctrl+T", "arrow-split-horizontal"),
            Action("merge", "Merge with the next", E, "Ctrl+J", "arrow-collapse-vertical"),
            Action("toggle_lock", "Lock or unlock", E, "Ctrl+L", "lock-outline"),
        ],
        [
            Action("comment", "Comment…", S, "Ctrl+M", "comment-text-outline"),
            Action("mark_error", "Mark an error…", S, "Ctrl+Shift+M", "marker"),
            Action("show_prompt", "Show the prompt that was used", S),
            Action("dismiss_finding", "Dismiss the first finding", S, "Ctrl+D"),
        ],
        [
            Action("select_down", "Select the next too", E, "Alt+Shift+Down"),
            Action("select_up", "Select the previous too", E, "Alt+Shift+Up"),
            Action("select_all", "Select all segments", E, "Ctrl+Shift+A"),
        ],
    ],
    "&Go": [
        [
            Action("next_segment", "Next segment", E, "Ctrl+Down"),
            Action("previous_segment", "Previous segment", E, "Ctrl+Up"),
            Action("first_segment", "First segment", E, "Ctrl+Home"),
            Action("last_segment", "Last segment", E, "Ctrl+End"),
            Action("go_to", "Go to segment…", E, "Ctrl+G"),
        ],
        [
            Action("next_unconfirmed", "Next unconfirmed segment", E, "Ctrl+U"),
            Action("next_risky", "Next risky segment", E, "F8", "flag-outline"),
            Action("previous_risky", "Previous risky segment", E, "Shift+F8"),
        ],
        [
            Action("switch_side", "Between source and target", E, "Tab"),
            Action("next_panel", "Next panel", S, "F6"),
        ],
    ],
    "&Translate": [
        [
            Action("pretranslate", "Pre-translate…", P, "F5", "auto-fix"),
            Action("draft_again", "Draft the selected segments again", P, "Shift+F5"),
        ],
        [
            *(Action(f"apply_{n}", f"Apply suggestion {n}", S, f"Ctrl+{n}", number=n) for n in range(1, 10)),
            Action("apply_best", "Apply the best suggestion", S),
            Action("apply_machine", "Apply the machine's draft", S, "Ctrl+0"),
        ],
        [
            Action("take_word", "Take the next word of the grey text", E, "Ctrl+Right"),
            Action("take_rest", "Take all the grey text", E, "Ctrl+Shift+Right"),
            Action("show_alternatives", "Other ways to go on from this word…", E, "Alt+Down"),
            Action("toggle_completion", "Completion while typing on or off", E),
        ],
        [
            Action("fix", "Explain and fix", S, "F2", "bandage"),
            Action("rewrite", "Rewrite…", S, "Shift+F2"),
            Action("accept_proposal", "Accept the fix or rewrite", S, "Alt+Y"),
            Action("reject_proposal", "Reject the fix or rewrite", S, "Alt+N"),
        ],
        [
            Action("insert_term", "Insert the next term", S, "Ctrl+Space"),
            *(Action(f"insert_term_{n}", f"Insert term {n}", S, f"Alt+{n}", number=n) for n in range(1, 10)),
            Action("add_term", "Add the selection as a term", S, "Ctrl+Shift+T", "book-plus-outline"),
            Action("describe_term", "Add a term with details…", S),
            Action("concordance", "Concordance", S, "F3", "text-search"),
        ],
    ],
    "&Project": [
        [
            Action("project_settings", "Project settings and brief…", P, "", "tune-variant"),
            Action("project_resources", "Project memories and glossaries…", P, "", "link-variant"),
        ],
        [
            Action("analyse", "Analysis and quote…", P, "", "chart-bar"),
            Action("extract_terms", "Extract terms…", W, "", "book-search-outline"),
        ],
        [
            Action("check_all", "Check all segments", P, "Ctrl+F7", "clipboard-check-outline"),
            Action("show_inconsistent_terms", "Terms translated in more than one way…", P, "", "call-split"),
            Action("choose_flags", "Risk flags…", P, "", "flag-outline"),
        ],
        [
            Action("show_scorecard", "Scorecard…", P, "", "clipboard-text-outline"),
            Action("show_effort", "Effort…", P, "", "pencil-ruler"),
        ],
    ],
    "&Library": [
        [
            Action("show_memories", "Memories…", W, "", "database-outline"),
            Action("show_glossaries", "Glossaries…", W, "", "book-open-outline"),
            Action("show_models", "Models…", W, "", "cube-outline"),
        ],
        [
            Action("align_documents", "Align past translations…", W, "", "link-variant-plus"),
            Action("compare_engines", "Which engine suits this client?", W, "", "scale-balance"),
        ],
        [Action("show_backups", "Backups…", W, "", "backup-restore")],
        [
            Action("install_kit", "Install a kit…", W, "", "package-down"),
            Action("show_doctor", "Check this machine…", W, "", "stethoscope"),
        ],
    ],
    "&View": [
        [
            Action("take_offer", "Press the message's button", W, "Alt+Return"),
            Action("stop_jobs", "Stop background work", W, "Ctrl+."),
        ],
        [
            Action("show_matches", "Matches", S),
            Action("show_terms", "Terms", S),
            Action("show_findings", "Findings", S),
            Action("show_comments", "Comments", S),
            Action("show_marks", "Marks", S, "Alt+M"),
            Action("show_history", "History", S, "Ctrl+Shift+H"),
            Action("show_documents", "Documents and instructions", S),
            Action("toggle_reading", "Reading view", S, "Ctrl+R", "text-box-outline"),
            Action("close_panel", "Close this panel", S, "Shift+Esc"),
            Action("reset_panels", "Reset the panels", S),
        ],
        [
            Action("larger_text", "Larger text", W, "Ctrl+="),
            Action("smaller_text", "Smaller text", W, "Ctrl+-"),
            Action("switch_theme", "Light or dark", W, "", "theme-light-dark"),
        ],
    ],
    "&Help": [
        [
            Action("show_about", "About Dragoman, and the steps of a job", W, "", "information-outline"),
            Action("show_palette", "Command palette…", W, "Ctrl+Shift+P", "console-line"),
            Action("show_shortcuts", "Shortcuts…", W, "F1", "keyboard-outline"),
        ],
    ],
}
ACTIONS = {action.name: action for groups in MENUS.values() for group in groups for action in group}

# Where these tools differ. None uses Ctrl+Alt with a letter, which is how Windows reports AltGr.
PRESETS: dict[str, dict[str, str]] = {
    "Dragoman": {},
    "Trados": {
        "copy_source": "Ctrl+Ins", "apply_best": "Ctrl+T", "split": "Alt+Shift+T", "merge": "Alt+Shift+S",
        "add_term": "Ctrl+Shift+F2", "describe_term": "Ctrl+F2", "insert_term": "Ctrl+Shift+L",
        "comment": "Ctrl+Shift+N", "switch_side": "F6", "next_panel": "Shift+F6", "check_all": "F8",
        "next_risky": "F9", "previous_risky": "Shift+F9", "deliver": "Shift+F12", "clear_target": "Alt+Del",
    },
    "memoQ": {
        "next_unconfirmed": "Ctrl+G", "go_to": "Ctrl+Shift+G", "apply_best": "Ctrl+Space", "insert_tag": "F9",
        "insert_term": "Ctrl+Shift+I", "concordance": "Ctrl+K", "describe_term": "Ctrl+E", "add_term": "Ctrl+Q",
        "toggle_lock": "Ctrl+Shift+L", "deliver": "Ctrl+Shift+E", "find_next": "F3",
    },
    "OmegaT": {
        "confirm": "Return", "next_segment": "Ctrl+N", "previous_segment": "Ctrl+P", "go_to": "Ctrl+J",
        "copy_source": "Ctrl+Shift+R", "apply_best": "Ctrl+R", "apply_machine": "Ctrl+M", "insert_tag": "Ctrl+T",
        "concordance": "Ctrl+F", "find": "F3", "describe_term": "Ctrl+Shift+G", "replace": "Ctrl+K",
        "check_all": "Ctrl+Shift+V", "deliver": "Ctrl+D", "comment": "Ctrl+Shift+M", "split": "Alt+Shift+T",
        "merge": "Alt+Shift+S", "mark_error": "Ctrl+Shift+N",
    },
}  # fmt: skip


def keys_of(preset: str, own: dict[str, str]) -> dict[str, str]:
    """Each action's key. One that the preset or the user gives to another action is taken from the first."""
    keys = {name: action.key for name, action in ACTIONS.items()}
    for changes in (PRESETS.get(preset, {}), own):
        keys = {name: changes.get(name, "" if key in changes.values() else key) for name, key in keys.items()}
    return keys
