name: Healthy bone marrow
collection: starter
tissue: Bone marrow
species: human
study: van Galen 2019
citation: van Galen et al., Cell (2019)
doi: 10.1016/j.cell.2019.01.031
origin: >-
  Copies of the study's GEO files for 3 donors, redistributed in the GNBF6010 repository.
  The labels are the study's authors'.
caveat: >-
  It is small, and comes from the same study and protocol as the leukaemic marrow, so the
  two are not independent evidence.
batch_kind: technical
batch_meaning: Donor
cells: 939
genes: 27899
labels: 15
batches: 3
fingerprint: "1fa93bc10cd36bdc"
loader: bench.datasets.loaders.text:marrow
sources:
  - file: GSM3587996_BM1.dem.txt.gz
    url: https://raw.githubusercontent.com/zhaimaoer/GNBF6010/2402e74ba7ca09defcf5cc154e967b6c363de839/GSM3587996_BM1.dem.txt.gz
    sha256: a3317bdaee91c06e04907ef2d73deddd32b8fc1d58a4ccdf5259b67abe40dda9
  - file: GSM3587996_BM1.anno.txt.gz
    url: https://raw.githubusercontent.com/zhaimaoer/GNBF6010/2402e74ba7ca09defcf5cc154e967b6c363de839/GSM3587996_BM1.anno.txt.gz
    sha256: 01659c88d5545bc2b389b8df3e9676fdd55c4ec321b7ed5974ff45dbcab5fbfe
  - file: GSM3587997_BM2.dem.txt.gz
    url: https://raw.githubusercontent.com/zhaimaoer/GNBF6010/2402e74ba7ca09defcf5cc154e967b6c363de839/GSM3587997_BM2.dem.txt.gz
    sha256: 26cc504928eaeb4c43bf68b683620fa5bfc152fd28038c830107e481e29b0bb8
  - file: GSM3587997_BM2.anno.txt.gz
    url: https://raw.githubusercontent.com/zhaimaoer/GNBF6010/2402e74ba7ca09defcf5cc154e967b6c363de839/GSM3587997_BM2.anno.txt.gz
    sha256: 9348fa2d03cad8f177c6eaab6dfb4c2690cac091ecdf5d311c6a16f61a7e4c41
  - file: GSM3587998_BM3.dem.txt.gz
    url: https://raw.githubusercontent.com/zhaimaoer/GNBF6010/2402e74ba7ca09defcf5cc154e967b6c363de839/GSM3587998_BM3.dem.txt.gz
    sha256: f27b9c2f3f3a3cc4f446fd6f81f140cc4b8bbd075ce5fc4257e75a0d40a1c952
  - file: GSM3587999_BM3.anno.txt.gz
    url: https://raw.githubusercontent.com/zhaimaoer/GNBF6010/2402e74ba7ca09defcf5cc154e967b6c363de839/GSM3587999_BM3.anno.txt.gz
    sha256: 8129e0bf71f5e85120528e04eaa210fc530e5c2dfc1a6ba6bd804bc21acf509b
