import { expect } from '@open-wc/testing'
import { executeServerCommand, sendMouse } from '@web/test-runner-commands'
import sinon from 'sinon'
import { frames, mount, mouse, press, record, showing, until } from './testing/palette.ts'

describe('opening and closing', () => {
  it('`open` is reflected, and each change is one toggle event', async () => {
    const palette = await mount()
    const toggles = record(palette.element, 'toggle')
    await palette.show()
    await palette.show()
    expect(palette.element.hasAttribute('open')).to.be.true
    palette.element.removeAttribute('open')
    await palette.settled()
    expect([palette.isOpen(), toggles.map(event => event.detail)]).to.eql([false, [{ open: true }, { open: false }]])
  })

  it('follows a dialog that the browser closed', async () => {
    // It asks for its sources before it can be given a fetch of its own.
    sinon.stub(window, 'fetch').resolves(Response.json({}))
    const palette = await mount({ attributes: 'open' })
    expect(palette.isOpen()).to.be.true
    palette.$('dialog').close()
    await until(() => !palette.element.hasAttribute('open'))
  })

  it('a selection dragged out of the input does not close it', async () => {
    const palette = await showing([])
    await mouse('move', palette.input)
    await sendMouse({ type: 'down' })
    await sendMouse({ type: 'move', position: [3, 3] })
    await sendMouse({ type: 'up' })
    expect(palette.isOpen()).to.be.true
  })

  it('closes when it is removed, and frees the page', async () => {
    const palette = await showing([])
    palette.element.remove()
    await palette.settled()
    expect([palette.element.open, getComputedStyle(document.body).overflow]).to.eql([false, 'visible'])
  })

  it('opens over a modal of the page, which Escape leaves open', async () => {
    const palette = await mount({ page: '<dialog><button>In the modal</button></dialog>' })
    const modal = palette.host.querySelector('dialog')
    modal.showModal()
    await press('Control+k')
    await press('a')
    expect(palette.input.value).to.equal('a')
    await press('Escape')
    expect([palette.isOpen(), modal.open]).to.eql([false, true])
  })

  it('works over a scripted modal, which traps the focus and closes on a press outside', async () => {
    const palette = await mount({ page: '<style>body { pointer-events: none }</style><button>In the modal</button>' })
    palette.element.insertAdjacentHTML('beforebegin', '<div inert></div>')
    palette.host.querySelector('[inert]').append(palette.element)
    const noticed = ['focusin', 'pointerdown'].map(name => record(document, name))
    await palette.show('morning')
    await mouse('click', palette.all('[role=option]')[1])
    expect([location.hash, noticed.flat()]).to.eql(['#sessions-Second', []])
  })

  for (const css of ['', 'html { overflow-y: scroll }', 'html, body { height: 100% } body { overflow: auto }']) {
    it(`a long page with "${css}" neither shifts nor scrolls behind it, and stays where it was`, async () => {
      const page = `<style>${css} p { height: 5000px } i { position: fixed; right: 0 }</style>
        <button></button><p></p><i></i>`
      const palette = await mount({ page })
      const place = () => ['p', 'i'].map(name => palette.host.querySelector(name).getBoundingClientRect().toJSON())
      palette.host.querySelector('button').focus()
      scrollTo(0, 700)
      const before = place()
      expect([scrollY, innerWidth > document.documentElement.clientWidth]).to.eql([700, true])
      await press('Control+k')
      await press('PageDown')
      await executeServerCommand('wheel', { x: 20, y: 300, deltaY: 400 })
      await frames(15)
      expect(place()).to.eql(before)
      await press('Escape')
      expect(place()).to.eql(before)
      await executeServerCommand('wheel', { x: 20, y: 300, deltaY: -700 })
      await until(() => scrollY === 0)
    })
  }
})
