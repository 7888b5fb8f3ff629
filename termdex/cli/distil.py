"""`termdex distil`."""

from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from typer import Option

from termdex.cli import options
from termdex.cli.terminal import say
from termdex.cli.training import Data, quieten_frameworks
from termdex.errors import InputError, needs_extra
from termdex.training.job import Job


def distil(
    data: Data,
    output: Annotated[Path, Option("--output", "-o", help="The student's folder. An earlier model there is replaced.")],
    work: Annotated[Path, Option(help="Holds each stage's result, and the teacher. Run the command again to resume.")],
    unlabelled: Annotated[
        list[Path] | None, Option(help="Papers or .txt files for the teacher to label. Repeatable.")
    ] = None,
    validation: Annotated[
        list[Path] | None, Option(help="Labelled texts that set thresholds. By default, a share of DATA. Repeatable.")
    ] = None,
    blend: Annotated[
        list[str] | None,
        Option(
            metavar="NAME:STYLE=WEIGHT,...",
            help="The blend of the teacher's styles for a language or an unlabelled file's name. Repeatable.",
        ),
    ] = None,
    start: Annotated[str | None, Option(help="The transformer to fine-tune; XLM-R base by default.")] = None,
    epochs: Annotated[int | None, Option(min=1, help="The student's passes over the text.")] = None,
    seed: Annotated[int, Option(min=0, max=2**31 - 1, help="Seeds every stage.")] = 0,
    device: options.Device = "auto",
) -> None:
    """Teach a transformer, let it label more text, and train a fast BiLSTM on its labels."""
    from termdex.tagging.manifest import check_destination
    from termdex.training.corpora import Corpus, Reading, read_corpora, read_examples
    from termdex.training.run import usable
    from termdex.training.splits import split

    quieten_frameworks()
    with needs_extra("distil", "teacher"):
        from termdex.training.recipe import run_recipe

    check_destination(output)
    blends = dict(map(_parse_blend, blend or ()))
    how = Reading(say=say)
    labelled = [corpus for path in data for corpus in read_corpora(path, how)]
    held_out = [corpus for path in validation or () for corpus in read_corpora(path, how)]
    held = {example.text for corpus in held_out for example in corpus.examples}
    examples = usable([example for corpus in labelled for example in corpus.examples if example.text not in held], say)
    if not held_out:
        examples, rest = split(examples, 0.04, seed)
        held_out = [Corpus("held-out texts", rest)]
    job = Job(
        say=say,
        folder=work,
        examples=examples,
        held_out=[example for corpus in held_out for example in corpus.examples],
        unlabelled=[
            replace(text, group=path.name) for path in unlabelled or () for text in read_examples(path, say=say)
        ],
        seed=seed,
        epochs=epochs,
        start=start,
        device=device,
    )
    names = [corpus.name for corpus in labelled if corpus not in held_out]
    run_recipe(job, names, held_out, blends, output)
    say(f"Saved the model and its card. Use it with: termdex tag --model {output} FILE")


def _parse_blend(text: str) -> tuple[str, dict[str, float]]:
    name, _, parts = text.rpartition(":")
    try:
        weights = {style.strip(): float(weight) for style, weight in (part.split("=") for part in parts.split(","))}
    except ValueError:
        weights = {}
    if not 0.99 < sum(weights.values()) < 1.01 or min(weights.values()) < 0:
        raise InputError(f"--blend {text}: give weights that add up to 1, as in en:acter=0.75,rdtec=0.25")
    return name, weights
