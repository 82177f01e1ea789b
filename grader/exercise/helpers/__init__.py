"""What several questions share: inputs, tolerances, hints and wrong answers."""
