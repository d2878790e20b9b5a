from hitherto_desktop.window.page import Page


class MemoriesPage(Page):
    pass
