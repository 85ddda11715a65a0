$schema: "https://json-schema.org/draft/2020-12/schema"
description: The workflow's configuration
type: object
additionalProperties: false
required: [preset, results, presets]
properties:
  preset: {type: string}
  results: {type: string, minLength: 1}
  # These four replace the preset's own, as in `--config engines=[pysr]`.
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
