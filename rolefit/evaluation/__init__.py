"""Experiments that measure rolefit itself.

- `ranking_quality` compares its ranking with baselines, by the measures in `metrics`.
- `verdicts` compares its verdicts on single requirements with the labels that `verdict_labels` reads.
- `dataset` reads the jobs and resumes of those two experiments, and runs the judge on them.
- `chunking` compares ways of chunking on `chunking_questions`, and `chunking_ragas` adds the ragas metrics.
- `audit` scores each resume again under other people's names.
- `rag` defines the samples and scores of RAG evaluation. `rag_run` takes samples from a run, `rag_metrics` scores them
  with ragas and the adapters in `rag_judge`, and `rag_stage` decides in which process that happens.
"""
