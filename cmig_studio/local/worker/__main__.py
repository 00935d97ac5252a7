from cmig_studio.local.worker.serve import main

main()
