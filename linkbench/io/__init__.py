"""Reading networks and tables from files and Python objects, and writing results.

A file goes from bytes (`source`) to a reader (`formats`), which lists its links (`listing`) for
`cleaning` to make into a network. Text and workbooks first become a `table`, whose `layout` is
judged in one place.
"""
