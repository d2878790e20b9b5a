from hitherto_desktop.cli import main

main()
