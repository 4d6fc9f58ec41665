"""The one table of what the window can do. Menus, the tool bar, the palette and the shortcuts are all read from it."""

from typing import NamedTuple

from dragoman.gui.language import tr


class Action(NamedTuple):
    """A row of the table. Whoever carries it out gives its function to `Keymap.handle`."""

    name: str  # stored with the user's shortcuts, so it never changes
    title: str
    key: str = ""
    icon: str = ""
    number: int = 0  # among the numbered actions of a submenu
    submenu: str = ""


_SUGGESTIONS = [
    Action(f"apply_{n}", tr("Apply suggestion {number}", number=n), f"Ctrl+{n}", "", n, tr("Apply suggestion"))
    for n in range(1, 10)
]
_TERMS = [
    Action(f"insert_term_{n}", tr("Insert term {number}", number=n), f"Alt+{n}", "", n, tr("Insert term"))
    for n in range(1, 10)
]

# Each menu is a list of groups, with a line between them.
MENUS: dict[str, list[list[Action]]] = {
    tr("&File"): [
        [
            Action("open_files", tr("New project from files…"), "Ctrl+O", "file-plus-outline"),
            Action("open_folder", tr("New project from a folder…"), icon="folder-plus-outline"),
            Action("close_project", tr("All projects"), "Ctrl+W", "view-list-outline"),
        ],
        [
            Action("add_files", tr("Add files to the project…"), "Ctrl+Shift+O"),
            Action("update_document", tr("New version of this document…"), icon="file-replace-outline"),
            Action("remove_document", tr("Remove this document")),
            Action("add_reference", tr("Add a reference file…")),
            Action("save_references", tr("Save reference files…")),
        ],
        [
            Action("show_true_pages", tr("True pages, source beside target"), "Shift+F9", "book-open-page-variant"),
            Action("open_trial", tr("Open a trial delivery"), "Ctrl+F9"),
            Action("open_original", tr("Open the original")),
        ],
        [
            Action("deliver", tr("Deliver…"), "Ctrl+E", "export-variant"),
            Action("send_for_review", tr("Send for review…"), icon="account-arrow-right-outline"),
            Action("take_review", tr("Take back a review…"), icon="account-arrow-left-outline"),
        ],
        [Action("show_settings", tr("Settings…"), icon="cog-outline"), Action("close", tr("Quit"), "Ctrl+Q")],
    ],
    tr("&Edit"): [
        [Action("undo", tr("Undo"), "Ctrl+Z", "undo"), Action("redo", tr("Redo"), "Ctrl+Y", "redo")],
        [
            Action("copy_source", tr("Copy source"), "Ctrl+Shift+S", "arrow-right-bold-box-outline"),
            Action("clear_target", tr("Clear target"), "Ctrl+Shift+Backspace"),
            Action("insert_tag", tr("Insert the next tag"), "Ctrl+,", "code-tags"),
            Action("change_case", tr("Change case"), "Shift+F3"),
            Action("insert_no_break_space", tr("Insert a no-break space"), "Ctrl+Shift+Space"),
            Action("correct_spelling", tr("Correct spelling…"), "F7", "spellcheck"),
            Action("show_autocorrect", tr("AutoCorrect and quotes…")),
        ],
        [
            Action("bold", tr("Bold"), "Ctrl+B", "format-bold", submenu=tr("Format")),
            Action("italic", tr("Italic"), "Ctrl+I", "format-italic", submenu=tr("Format")),
            Action("underline", tr("Underline"), "Ctrl+U", "format-underline", submenu=tr("Format")),
            Action("superscript", tr("Superscript"), "Ctrl+Shift+Up", "format-superscript", submenu=tr("Format")),
            Action("subscript", tr("Subscript"), "Ctrl+Shift+Down", "format-subscript", submenu=tr("Format")),
            Action("insert_left_to_right_mark", tr("Insert a left-to-right mark"), submenu=tr("Direction")),
            Action("insert_right_to_left_mark", tr("Insert a right-to-left mark"), submenu=tr("Direction")),
            Action("embed_left_to_right", tr("Run the selection left to right"), submenu=tr("Direction")),
            Action("embed_right_to_left", tr("Run the selection right to left"), submenu=tr("Direction")),
        ],
        [
            Action("find", tr("Find and filter"), "Ctrl+F", "magnify"),
            Action("find_next", tr("Find next"), "F4"),
            Action("replace", tr("Replace…"), "Ctrl+H", "find-replace"),
            Action("filter_on_selection", tr("Filter on the selection"), "Ctrl+Shift+F"),
            Action("filter_risky", tr("Show only risky segments"), "Ctrl+F8"),
            Action("filter_and_sort", tr("Filter and sort…"), icon="filter-variant"),
            Action("saved_filters", tr("Saved filters…")),
            Action("clear_filter", tr("Show all segments"), "Ctrl+Shift+X", "filter-off-outline"),
        ],
    ],
    tr("&Segment"): [
        [
            Action("confirm", tr("Confirm and go on"), "Ctrl+Return", "check"),
            Action("confirm_here_only", tr("Confirm without its repeats"), "Ctrl+Shift+Return"),
            Action("confirm_everywhere", tr("Confirm for all its repeats")),
            Action("mark_reviewed", tr("Mark as reviewed"), "Ctrl+Shift+R", "check-all"),
            Action("mark_draft", tr("Mark as draft")),
        ],
        [
            Action("split", tr("Split at the cursor in the source"), "Ctrl+T", "arrow-split-horizontal"),
            Action("merge", tr("Merge with the next"), "Ctrl+J", "arrow-collapse-vertical"),
            Action("correct_source", tr("Correct the source…")),
            Action("toggle_lock", tr("Lock or unlock"), "Ctrl+L", "lock-outline"),
        ],
        [
            Action("comment", tr("Comment…"), "Ctrl+M", "comment-text-outline"),
            Action("mark_error", tr("Mark an error…"), "Ctrl+Shift+M", "marker"),
            Action("show_prompt", tr("Show the prompt that was used")),
            Action("apply_correction", tr("Apply a finding's correction"), "Alt+C"),
            Action("dismiss_finding", tr("Dismiss the first finding"), "Ctrl+D"),
        ],
        [
            Action("accept_change", tr("Accept the tracked change"), "Alt+A"),
            Action("reject_change", tr("Reject the tracked change"), "Alt+R"),
        ],
        [
            Action("select_down", tr("Select the next too"), "Alt+Shift+Down"),
            Action("select_up", tr("Select the previous too"), "Alt+Shift+Up"),
            Action("select_all", tr("Select all segments"), "Ctrl+Shift+A"),
        ],
    ],
    tr("&Go"): [
        [
            Action("next_segment", tr("Next segment"), "Ctrl+Down"),
            Action("previous_segment", tr("Previous segment"), "Ctrl+Up"),
            Action("first_segment", tr("First segment"), "Ctrl+Home"),
            Action("last_segment", tr("Last segment"), "Ctrl+End"),
            Action("go_to", tr("Go to segment…"), "Ctrl+G"),
            Action("show_outline", tr("Outline of headings, slides and sheets…"), "Alt+O", "file-tree-outline"),
        ],
        [
            Action("next_unconfirmed", tr("Next unconfirmed segment"), "Alt+U"),
            Action("next_risky", tr("Next risky segment"), "F8", "flag-outline"),
            Action("previous_risky", tr("Previous risky segment"), "Shift+F8"),
            Action("next_change", tr("Next tracked change"), "Alt+J"),
        ],
        [
            Action("switch_side", tr("Between source and target"), "Tab"),
            Action("next_language", tr("Next target language"), "Ctrl+Shift+L"),
            Action("next_panel", tr("Next panel"), "F6"),
        ],
    ],
    tr("&Translate"): [
        [
            Action("pretranslate", tr("Pre-translate…"), "F5", "auto-fix"),
            Action("draft_again", tr("Draft the selected segments again"), "Shift+F5"),
        ],
        [
            *_SUGGESTIONS,
            Action("apply_best", tr("Apply the best suggestion")),
            Action("apply_machine", tr("Apply the machine's draft"), "Ctrl+0"),
        ],
        [
            Action("take_word", tr("Take the next word of the grey text"), "Ctrl+Right"),
            Action("take_rest", tr("Take all the grey text"), "Ctrl+Shift+Right"),
            Action("show_alternatives", tr("Other ways to go on from this word…"), "Alt+Down"),
            Action("toggle_completion", tr("Completion while typing on or off")),
        ],
        [
            Action("fix", tr("Explain and fix"), "F2", "bandage"),
            Action("rewrite", tr("Rewrite…"), "Shift+F2"),
            Action("accept_proposal", tr("Accept the fix or rewrite"), "Alt+Y"),
            Action("reject_proposal", tr("Reject the fix or rewrite"), "Alt+N"),
        ],
        [
            Action("insert_term", tr("Insert the next term"), "Ctrl+Space"),
            *_TERMS,
            Action("add_term", tr("Add the selection as a term"), "Ctrl+Shift+T", "book-plus-outline"),
            Action("describe_term", tr("Add a term with details…")),
            Action("concordance", tr("Concordance"), "F3", "text-search"),
            Action("look_up", tr("Look up in my dictionaries"), "Ctrl+K", "book-alphabet"),
            Action("look_up_on_web", tr("Look up on the web…"), "Ctrl+Shift+K", "web"),
        ],
        [
            Action("edit_match", tr("Edit the chosen match…"), submenu=tr("Change an entry")),
            Action("delete_match", tr("Delete the chosen match"), submenu=tr("Change an entry")),
            Action("edit_term", tr("Edit the chosen term…"), submenu=tr("Change an entry")),
            Action("delete_term", tr("Delete the chosen term"), submenu=tr("Change an entry")),
        ],
    ],
    tr("&Project"): [
        [
            Action("project_settings", tr("Project settings and brief…"), icon="tune-variant"),
            Action("project_languages", tr("Target languages…"), icon="translate"),
            Action("project_resources", tr("Project memories and glossaries…"), icon="link-variant"),
        ],
        [
            Action("analyse", tr("Analysis and quote…"), icon="chart-bar"),
            Action("extract_terms", tr("Extract terms…"), icon="book-search-outline"),
        ],
        [
            Action("check_all", tr("Check all segments"), "Ctrl+F7", "clipboard-check-outline"),
            Action("show_all_findings", tr("All findings"), "Shift+F7", "format-list-checks"),
            Action("save_findings", tr("Save a report of the findings…")),
            Action("choose_checks", tr("Checks for this client…")),
            Action("show_inconsistent_terms", tr("Terms translated in more than one way…"), icon="call-split"),
            Action("choose_flags", tr("Risk flags…"), icon="flag-outline"),
        ],
        [
            Action("toggle_revision", tr("Revision job on or off"), icon="file-document-edit-outline"),
            Action("add_translation", tr("Revise a Word translation of this document…")),
            Action("compare_states", tr("Compare states…"), icon="file-compare"),
        ],
        [
            Action("show_scorecard", tr("Scorecard…"), icon="clipboard-text-outline"),
            Action("show_effort", tr("Effort…"), icon="pencil-ruler"),
        ],
    ],
    tr("&Library"): [
        [
            Action("show_memories", tr("Memories…"), icon="database-outline"),
            Action("show_glossaries", tr("Glossaries…"), icon="book-open-outline"),
            Action("show_models", tr("Models…"), icon="cube-outline"),
        ],
        [
            Action("align_documents", tr("Align past translations…"), icon="link-variant-plus"),
            Action("learn_from_memory", tr("Learn from a memory…"), icon="school-outline"),
            Action("compare_engines", tr("Which engine suits this client?"), icon="scale-balance"),
        ],
        [Action("show_backups", tr("Backups…"), icon="backup-restore")],
        [
            Action("install_kit", tr("Install a kit…"), icon="package-down"),
            Action("show_doctor", tr("Check this machine…"), icon="stethoscope"),
        ],
    ],
    tr("&View"): [
        [
            Action("take_offer", tr("Press the message's button"), "Alt+Return"),
            Action("stop_jobs", tr("Stop background work"), "Ctrl+."),
        ],
        [
            Action("show_matches", tr("Matches")),
            Action("show_terms", tr("Terms")),
            Action("show_findings", tr("Findings")),
            Action("show_comments", tr("Comments")),
            Action("show_changes", tr("Changes")),
            Action("show_marks", tr("Marks"), "Alt+M"),
            Action("show_history", tr("History"), "Ctrl+Shift+H"),
            Action("show_documents", tr("Documents and instructions")),
            Action("toggle_reading", tr("Preview"), "Ctrl+R", "text-box-outline"),
            Action("close_panel", tr("Close this panel"), "Shift+Esc"),
            Action("reset_panels", tr("Reset the panels")),
        ],
        [
            Action("larger_text", tr("Larger text"), "Ctrl+="),
            Action("smaller_text", tr("Smaller text"), "Ctrl+-"),
            Action("toggle_spaces", tr("Show or hide spaces"), "Alt+W", "format-pilcrow"),
            Action("switch_theme", tr("Light or dark"), icon="theme-light-dark"),
        ],
    ],
    tr("&Help"): [
        [
            Action("show_about", tr("About Dragoman, and the steps of a job"), icon="information-outline"),
            Action("show_palette", tr("Command palette…"), "Ctrl+Shift+P", "console-line"),
            Action("show_shortcuts", tr("Shortcuts…"), "F1", "keyboard-outline"),
        ],
    ],
}
ACTIONS = {action.name: action for groups in MENUS.values() for group in groups for action in group}

# The keys that differ in other tools. None uses Ctrl+Alt with a letter, which is how Windows reports AltGr.
PRESETS: dict[str, dict[str, str]] = {
    "Dragoman": {},
    "Trados": {
        "copy_source": "Ctrl+Ins", "apply_best": "Ctrl+T", "split": "Alt+Shift+T", "merge": "Alt+Shift+S",
        "add_term": "Ctrl+Shift+F2", "describe_term": "Ctrl+F2", "insert_term": "Ctrl+Shift+L",
        "comment": "Ctrl+Shift+N", "switch_side": "F6", "next_panel": "Shift+F6", "check_all": "F8",
        "next_risky": "F9", "previous_risky": "Shift+F9", "deliver": "Shift+F12", "clear_target": "Alt+Del",
        "show_true_pages": "Shift+F11",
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
        "merge": "Alt+Shift+S", "mark_error": "Ctrl+Shift+N", "next_unconfirmed": "Ctrl+U", "underline": "Alt+U",
    },
}  # fmt: skip


def keys_of(preset: str, own: dict[str, str]) -> dict[str, str]:
    """Return each action's key. A key that the preset or the user gives to one action is taken from any other."""
    keys = {name: action.key for name, action in ACTIONS.items()}
    for changes in (PRESETS.get(preset, {}), own):
        keys = {name: changes.get(name, "" if key in changes.values() else key) for name, key in keys.items()}
    return keys
