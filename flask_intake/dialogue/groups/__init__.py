"""Repeated groups, `List(Object(...))`, in a conversation.

The form's answer holds the finished items only. The rest, and the open question, are in `State.open_groups`.
`group.py` joins the two. `editor.py` turns input into edits, which `applying.py` carries out, and
`wording.py` and `controls.py` show the result.
"""
