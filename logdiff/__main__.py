from logdiff.cli import main

main()
