from cmig_studio.cli.app import main

main()
