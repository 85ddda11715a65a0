from pathlib import Path

from job import log_to_file

from graphlaw.images.folder import unpack_cifar

log_to_file(snakemake)
unpack_cifar(snakemake.input, Path(snakemake.output[0]))
