def test_opens(open_window):
    user = open_window()
    assert user.session.is_open
    user.session.notify("Hello there", "Undo")
    user.window.grab().save("/tmp/w.png")
