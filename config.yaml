# Choose a preset with `--config preset=standard`. docs/workflow.md explains every key.
preset: quick
results: results
local_data: data  # copies of data sets; what is not there is downloaded into results/downloads
device: cpu
image_folders: {}  # beside CIFAR-10, such as {imagenet: /data/imagenet}

presets:
  # A first look, in minutes: a fifth of the data, one seed, shorter training and regression.
  quick:
    reduced_scale: true
    systems: &systems [spring, spring_com, circuit, heat, heat_source]
    methods: &methods [symdl, fullgn, paper, flow, auto]
    engines: [operon]
    seeds: [0]
    pairs: 20000
    penalty: 0.1
    other_penalties: []
    printed: {engine_effort: 0.2, repeats: 1, training: {search_steps: 900, final_steps: 5000}}
    repaired: {engine_effort: 0.5, training: {search_steps: 500, final_steps: 1500}}
    table5: {penalties: &penalties [0.025, 0.05, 0.1, 0.2, 0.4], seeds: [0]}
    random_search: {effort: 2, seeds: [0]}
    pedestrians: {effort: 0.34, seeds: [0]}
    images: {reduced_scale: true, seeds: [0], images: 2000, side: 32, epochs: 8, grid: 4, probes: 2, subsets: null, threads: 1}
    benchmark:
      reduced_scale: true
      seeds: [100]
      first_random_seed: 1000
      random_laws: 6
      faults: []
      noise_targets: 1
      ablation_systems: []
      ablation_random_laws: 0
    isgr:
      reduced_scale: true
      tasks: &tasks [newtonian, md, hamiltonian, qm7, qm8]
      models: &models [egnn, molformer]
      seeds: [0, 1]
      graphs: 1500
      recipe: fast
      epochs: 12
      trials: 2
      fixed_k: [4, 8, 12]
      probes: {molecules: 10, frames: 30, subsets: 4096}

  # About three hours a paper on two cores. It needs `make pysr`.
  standard:
    reduced_scale: true
    systems: *systems
    methods: *methods
    engines: [operon, pysr]
    seeds: [0, 1, 2]
    other_engines_seeds: 1
    pairs: 100000
    penalty: 0.1
    other_penalties: []
    printed: {repeats: 1}
    repaired: {}
    table5: {penalties: *penalties, seeds: [0, 1, 2, 3, 4]}
    random_search: {effort: 10, seeds: [0, 1]}
    pedestrians: {effort: 1, seeds: [0, 1, 2]}
    images: {reduced_scale: true, seeds: [0, 1, 2], images: 5000, side: 32, epochs: 20, grid: 4, probes: 6, subsets: null, threads: 1}
    # The search was tuned on seeds below 100.
    benchmark: &benchmark
      reduced_scale: false
      seeds: [100, 101, 102, 103, 104]
      first_random_seed: 1000
      random_laws: 60
      faults: [40dB, 20dB, 10dB, wrong_edges]
      noise_targets: 10
      ablation_systems: [kuramoto, fitzhugh_nagumo, michaelis_menten, sis, nbody_inverse_square_2d]
      ablation_random_laws: 5
    isgr:
      reduced_scale: true
      tasks: *tasks
      models: *models
      seeds: [0, 1, 2]
      graphs: 4000
      recipe: fast
      epochs: 20
      trials: 2
      fixed_k: [4, 8, 12]
      probes: {molecules: 10, frames: 100, subsets: 32768}

  # The printed settings (A.6, B.1, Table 5), for a cluster.
  paper:
    reduced_scale: false
    systems: *systems
    methods: *methods
    engines: [pysr]
    seeds: &ten [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
    pairs: 100000
    penalty: 0.1
    other_penalties: [0.025, 0.05, 0.2, 0.4]
    printed:
      engine_effort: 10
      repeats: 1
      training: {search_steps: 200000, final_steps: 200000, batch: 1024, learning_rate: 0.0001, patience: 10}
    repaired: {}
    table5: {penalties: *penalties, seeds: *ten}
    random_search: {effort: 10, seeds: [0, 1, 2]}
    pedestrians: {effort: 1, seeds: *ten}
    images: {reduced_scale: false, seeds: [0, 1, 2], images: null, side: 224, epochs: 200, grid: 8, probes: 50, subsets: 200000, threads: 16}
    benchmark: *benchmark
    isgr:
      reduced_scale: false
      tasks: *tasks
      models: *models
      seeds: [0, 1, 2]
      graphs: null
      recipe: paper
      epochs: null
      trials: 8
      fixed_k: [2, 4, 6, 8, 10, 12, 14, 16]
      probes: {molecules: 10, frames: 100, subsets: null}
