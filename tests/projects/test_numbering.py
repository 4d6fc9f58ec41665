from dragoman.projects.edits.split_merge import merge_with_next, split_segment
from dragoman.projects.intake.adding import add_file
from dragoman.projects.numbering import Numbering
from dragoman.projects.steps import undo


def test_splits_and_merges_leave_the_other_numbers_alone(start, library):
    def numbers():
        numbering = Numbering(library, work.project.id)
        shown = [numbering.number_of(each) for each in work.ids]
        assert [numbering.find(number) for number in shown] == work.ids
        return " ".join(shown)

    work = start(["One two three four. Five six. Seven eight."])
    add_file(library, work.project, work.file("b.txt", ["Nine ten."]))
    split_segment(library, work.ids[0], 4)
    split_segment(library, work.ids[1], 4)
    split_segment(library, work.ids[-1], 5)
    assert numbers() == "1 1a 1b 2 3 4 4a"
    merge_with_next(library, work.ids[3])
    assert numbers() == "1 1a 1b 2 4 4a"
    numbering = Numbering(library, work.project.id)
    assert [numbering.find(typed) for typed in ("3", "2a", "5", "0", "x")] == [work.ids[3], None, None, None, None]
    split_segment(library, work.ids[3], 10)
    assert numbers() == "1 1a 1b 2 3 4 4a"
    undo(library, work.project.id)
    assert numbers() == "1 1a 1b 2 4 4a"
