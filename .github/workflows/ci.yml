name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  jazzy:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container:
      image: ros:jazzy-ros-base
      options: --shm-size=1g # Fast DDS and Chromium outgrow Docker's 64 MB
    env:
      FACE_BEHAVIOUR_DATA: none # other people's recordings, which cannot be published
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/run
