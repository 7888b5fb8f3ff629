"""What a user would write instead: YAKE's top 20 on every core, and opensearch-py's bulk helper.

python -m benchmarks.peer FILE [CLUSTER INDEX]
"""

import json
import os
import sys
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import yake


@cache
def _extractor(language: str) -> Any:
    return yake.KeywordExtractor(lan=language, top=20)


def _with_keywords(line: str) -> dict[str, Any]:
    paper: dict[str, Any] = json.loads(line)
    text = f"{paper.get('title', '')}. {paper.get('abstract', '')}"
    paper["terms"] = [term for term, _ in _extractor(paper.get("language") or "en").extract_keywords(text)]
    return paper


def main(path: str, cluster: str = "", index: str = "") -> None:
    cores = len(os.sched_getaffinity(0))
    with Path(path).open(encoding="utf-8") as lines, Pool(cores) as pool:
        papers = pool.imap(_with_keywords, lines, chunksize=25) if cores > 1 else map(_with_keywords, lines)
        if cluster:
            from opensearchpy import OpenSearch, helpers

            client = OpenSearch(cluster)
            helpers.bulk(client, ({"_index": index, "_id": paper["id"], "_source": paper} for paper in papers))
            client.indices.refresh(index=index)
        else:
            for paper in papers:
                print(json.dumps(paper))


if __name__ == "__main__":
    main(*sys.argv[1:])
