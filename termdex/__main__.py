from termdex.cli.app import main

main()
