c2s:
  name: Cell2Sentence (C2S)
  paper: https://doi.org/10.1101/2023.09.11.557287
  code: https://github.com/vandijklab/cell2sentence
cellfm:
  name: CellFM
  paper: https://doi.org/10.1038/s41467-025-59926-5
  code: https://github.com/biomed-AI/CellFM
cellplm:
  name: CellPLM
  paper: https://doi.org/10.1101/2023.10.03.560734
  code: https://github.com/OmicsML/CellPLM
langcell:
  name: LangCell
  paper: https://arxiv.org/abs/2405.06708
  code: https://github.com/PharMolix/LangCell
scbert:
  name: scBERT
  paper: https://doi.org/10.1038/s42256-022-00534-z
  code: https://github.com/TencentAILabHealthcare/scBERT
sccello:
  name: scCello
  paper: https://arxiv.org/abs/2408.12373
  code: https://github.com/DeepGraphLearning/scCello
scfoundation:
  name: scFoundation
  paper: https://doi.org/10.1101/2023.05.29.542705
  code: https://github.com/biomap-research/scFoundation
scgpt-finetuned:
  name: scGPT (fine-tuned for integration)
  paper: https://doi.org/10.1101/2023.04.30.538439
  code: https://github.com/bowang-lab/scGPT
scprint:
  name: scPRINT
  paper: https://doi.org/10.1038/s41467-025-58699-1
  code: https://github.com/cantinilab/scPRINT
uce:
  name: UCE
  paper: https://doi.org/10.1101/2023.11.28.568918
  code: https://github.com/snap-stanford/UCE
