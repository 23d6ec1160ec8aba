import json
import shutil
import socket
import threading

import pytest
import uvicorn
from fastapi.testclient import TestClient

from spacy_morphner.web.app import MAX_BYTES, MAX_CHARACTERS, make_app

TEXT = "😀😀 Selin Aydın dün <script>alert(1)</script> ile Ankara'ya gitti."


@pytest.fixture(scope="module")
def app(model_dir):
    return make_app(str(model_dir))


@pytest.fixture
def client(app):
    return TestClient(app, base_url="http://127.0.0.1")


def test_the_api_tags_and_explains(client):
    first = client.post("/api/tag", json={"text": TEXT}).json()["ents"][0]
    assert TEXT[first["start"] : first["end"]] == "Selin Aydın" and 0 < first["confidence"] <= 1
    words = client.post(
        "/api/explain", json={"text": TEXT, "start": first["start"], "end": first["end"]}
    ).json()
    assert [word["tag"] for word in words] == ["B-PER", "L-PER"]
    assert "/api/tag" in client.get("/openapi.json").json()["paths"]


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("tag", json.dumps({"text": "a" * (MAX_CHARACTERS + 1)}), 413),
        ("tag", " " * (MAX_BYTES + 1), 413),
        ("tag", iter([b"{}"]), 411),
        ("tag", "{oops", 422),
        ("tag", '{"text": "\\ud800"}', 422),
        ("explain", '{"text": "a", "start": 0, "end": 9}', 422),
    ],
    ids=range(6),
)
def test_bad_requests_get_a_short_refusal(client, route, body, status):
    response = client.post(
        f"/api/{route}", content=body, headers={"content-type": "application/json"}
    )
    assert response.status_code == status and len(response.text) < 200


def test_loopback_answers_only_to_its_own_name(client):
    assert client.get("/", headers={"host": "elsewhere.test"}).status_code == 400


@pytest.fixture(scope="module")
def address(app):
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_works_by_keyboard_on_a_narrow_screen(address):
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 320, "height": 640})
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        expect(page.locator("#status")).to_contain_text("found")
        page.get_by_label("Text").fill(TEXT)
        expect(page.locator("#result")).to_contain_text("😀😀 Selin Aydın PER")
        expect(page.locator("#result")).to_contain_text(
            "dün <script>alert(1)</script> ile Ankara'ya LOC"
        )
        expect(page.locator("#legend")).to_contain_text("PER 1")
        expect(page.locator("#names td").first).to_have_text("Selin Aydın")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#why caption").first).to_contain_text("Selin: B-PER")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        for button, content in (("JSON", '"bare_text":"Ankara"'), ("CoNLL", "Selin\tB-PER\n")):
            with page.expect_download() as download:
                page.get_by_role("button", name=f"Download {button}").press("Enter")
            assert content in download.value.path().read_text("utf-8")
        page.goto(address + "docs")
        expect(page.locator("#routes")).to_contain_text("POST /api/tag")
        assert not errors and all(url.startswith((address, "data:", "blob:")) for url in requests)
