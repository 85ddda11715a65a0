$schema: "https://json-schema.org/draft/2020-12/schema"
description: The workflow's configuration
type: object
additionalProperties: false
required: [preset, results, presets]
properties:
  preset: {type: string}
  results: {type: string, minLength: 1}
  local_data: {type: string, minLength: 1}
  device: {type: string, minLength: 1}
  mirror: {type: string, pattern: "^https?://"}
  image_folders:
    type: object
    propertyNames: {pattern: "^[A-Za-z0-9_-]+$"}
    additionalProperties: {type: string, minLength: 1}
  # These six replace the preset's own, as in `--config engines=[pysr]`.
  systems: &systems
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [spring, spring_com, circuit, heat, heat_source]}
  methods: &methods
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [symdl, fullgn, paper, flow, auto]}
  engines: &engines
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [operon, pysr]}
  seeds: &seeds
    type: array
    minItems: 1
    uniqueItems: true
    # Snakemake reads the numbers in a list on the command line as text.
    items: {type: [integer, string], minimum: 0, pattern: "^(0|[1-9][0-9]*)$"}
  tasks: &tasks
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [newtonian, md, hamiltonian, qm7, qm8]}
  models: &models
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: string, pattern: "^(egnn|molformer|[A-Za-z_][A-Za-z0-9_.]*:[A-Za-z_][A-Za-z0-9_]*)$"}
  presets:
    type: object
    propertyNames: {pattern: "^[A-Za-z0-9_-]+$", not: {const: published}}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [reduced_scale, systems, methods, engines, seeds, pairs, penalty, other_penalties, printed, repaired]
      properties:
        reduced_scale: {type: boolean}
        systems: *systems
        methods: *methods
        engines: *engines
        seeds: *seeds
        pairs: {type: integer, minimum: 100}
        penalty: {type: number, minimum: 0}
        other_penalties: {type: array, uniqueItems: true, items: {type: number, minimum: 0}}
        printed: &effort
          type: object
          additionalProperties: false
          properties:
            engine_effort: {type: number, minimum: 0.01}
            repeats: {type: integer, minimum: 1}
            training:
              type: object
              additionalProperties: false
              properties:
                search_steps: {type: integer, minimum: 1}
                final_steps: {type: integer, minimum: 1}
                batch: {type: integer, minimum: 1}
                learning_rate: {type: number, exclusiveMinimum: 0}
                patience: {type: integer, minimum: 0}
        repaired: *effort
        other_engines_seeds: &several {type: integer, minimum: 1}
        table5:
          type: object
          additionalProperties: false
          required: [penalties, seeds]
          properties:
            penalties: {type: array, minItems: 1, uniqueItems: true, items: {type: number, minimum: 0}}
            seeds: *seeds
        pedestrians: &effort_and_seeds
          type: object
          additionalProperties: false
          required: [effort, seeds]
          properties: {effort: {type: number, exclusiveMinimum: 0}, seeds: *seeds}
        random_search: *effort_and_seeds
        images:
          type: object
          additionalProperties: false
          required: [reduced_scale, seeds, images, side, epochs, grid, probes, subsets, threads]
          properties:
            reduced_scale: {type: boolean}
            seeds: *seeds
            images: {type: [integer, "null"], minimum: 2}
            side: {type: integer, minimum: 16}
            epochs: *several
            grid: {type: integer, minimum: 2, maximum: 16}
            probes: *several
            subsets: &limit {type: [integer, "null"], minimum: 1}
            threads: *several
        benchmark:
          type: object
          additionalProperties: false
          minProperties: 8
          properties:
            reduced_scale: {type: boolean}
            seeds: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 0}}
            first_random_seed: &count {type: integer, minimum: 0}
            random_laws: *count
            faults: {type: array, uniqueItems: true, items: {enum: [40dB, 20dB, 10dB, wrong_edges]}}
            noise_targets: *count
            ablation_systems: {type: array, uniqueItems: true, items: {type: string}}
            ablation_random_laws: *count
        isgr:
          type: object
          additionalProperties: false
          required: [reduced_scale, tasks, models, seeds, graphs, recipe, epochs, trials, fixed_k, probes]
          properties:
            reduced_scale: {type: boolean}
            tasks: *tasks
            models: *models
            seeds: *seeds
            graphs: {type: [integer, "null"], minimum: 100}
            recipe: {enum: [fast, paper]}
            epochs: *limit
            trials: *several
            fixed_k: {type: array, uniqueItems: true, items: *several}
            probes:
              type: object
              additionalProperties: false
              required: [molecules, frames, subsets]
              properties: {molecules: *several, frames: *several, subsets: *limit}
