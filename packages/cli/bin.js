#!/usr/bin/env node
// In git, so that a fresh clone can link the command before it has been built.
require('./dist/bundle/main.js');
