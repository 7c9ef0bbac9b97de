"""The batch runner: jobs go to Anthropic's Message Batches service a round at a time, at half price."""
