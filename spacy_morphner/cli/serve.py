from typing import Annotated

import typer

from ..errors import InputError
from .options import Model


def serve(
    model: Model = "tr",
    host: Annotated[
        str, typer.Option(help="Any but loopback opens it to the network.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve a web page and a JSON API."""
    try:
        import uvicorn

        from ..web.app import make_app
    except ImportError as error:
        raise InputError("`morphner serve` needs an extra: pip install '.[serve]'.") from error
    uvicorn.run(make_app(model, host), host=host, port=port, access_log=False)
