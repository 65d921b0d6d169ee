"""Where buffers lie and what touches them: constants, the workspace, its plan, the sanitizer."""
