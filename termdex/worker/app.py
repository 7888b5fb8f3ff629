"""The Celery application."""

import ssl
from contextlib import suppress
from functools import cache

from celery import Celery, signals
from kombu.exceptions import OperationalError

from termdex.worker.broker import TIMEOUT, Broker
from termdex.worker.ledger import Lane

TASK = "termdex.batch"


def make_app(url: str, prefix: str) -> Celery:
    # With a receiver here, Celery leaves the logging as the command has set it up.
    signals.setup_logging.connect(_keep_logging)
    app = Celery("termdex", set_as_current=False)
    app.conf.update(
        # Unlike `broker_url`, these do not give way to another application's CELERY_BROKER_URL.
        broker_read_url=url,
        broker_write_url=url,
        # kombu checks no certificate unless it is told to.
        broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss:") else None,
        broker_transport_options={
            "global_keyprefix": f"{prefix}celery:",
            # "index" sorts before "retag", so new papers always go first.
            "queue_order_strategy": "sorted",
            "socket_timeout": TIMEOUT,
            "socket_connect_timeout": TIMEOUT,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        worker_prefetch_multiplier=1,
        worker_lost_wait=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        # A new process loads its model before it reports for work.
        worker_proc_alive_timeout=300,
    )
    return app


_sender = cache(make_app)


def send(broker: Broker, lane: Lane, batch: str) -> None:
    """Tell the workers of a batch. If Redis is away just now, they find it when it is overdue."""
    with suppress(OperationalError):
        _sender(broker.url, broker.prefix).send_task(TASK, [lane.kind, batch], queue=lane.name, ignore_result=True)


def _keep_logging(**_: object) -> None:
    pass
