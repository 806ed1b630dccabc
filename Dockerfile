FROM python:3.11-slim
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home nordlicht \
    && install -d -o nordlicht -g nordlicht -m 700 /state /models
WORKDIR /src

# Only a local MODEL adds torch. The default build for Linux would bring gigabytes of CUDA.
ARG MODEL=rules
COPY constraints.txt .
RUN [ "${MODEL%%:*}" != local ] \
    || pip install --no-deps -c constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
COPY . .
RUN if [ "${MODEL%%:*}" = local ]; then extras=postgres,otel,local; else extras=postgres,otel; fi \
    && pip install -c constraints.txt ".[$extras]"

USER 10001
WORKDIR /state
ENV NORDLICHT_STATE=/state
CMD ["nordlicht", "--help"]
